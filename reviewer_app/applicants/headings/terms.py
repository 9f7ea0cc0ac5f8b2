"""The words of known headings. Some name a kind of column, and others may go with those."""

from reviewer_app.applicants.headings.vocabulary import Vocabulary

FILLER = Vocabulary(
    """a an the of and or in on for your my you our this its is was are were what which please enter
    provide give state list tell_us share report indicate select choose do did have has any all if
    applicable optional available here below applicant application app student candidate common_app
    ca coalition ucas uc amcas lsac lsdas cas slate form section part page q question value
    information info detail self_reported reported e_g yourself type_in answer get got obtain
    receive at_time_of as_on as_shown_on according_to currently exact ever outline submission"""
)
SCHOOL_YEARS = " ".join(
    f"year_{n} grade_{n} class_{n} {n}_th {n}_th_grade std_{n}" for n in range(9, 14)
)
EARLIER_STUDY = Vocabulary(
    SCHOOL_YEARS,
    """high_school secondary secondary_school senior_secondary class_x class_xii undergraduate
    bachelor first_degree prior_degree previous_degree prior_college previous_college
    prior_institution previous_institution previous_school current_school transfer transfer_college
    senior_year junior_year prerequisite level_2 level_3 community_college transcript diploma
    school_leaving board polytechnic ssc hsc std_x std_xii standard_x standard_xii plus_two
    intermediate matric nsc sslc sixth_form upper_secondary school_certificate report_card
    last_school last_high_school recent_school final_year_school last_year last_two_year last_2_year
    top_6 top_six best_6 grade_9_12 transferred middle_school 7_th_grade 8_th_grade grade_7 grade_8
    dual_enrollment school_report 5_th_semester 6_th_semester 7_th_semester""",
)
SCHOOLING = Vocabulary(
    EARLIER_STUDY,
    """age_16 age_18 master postgraduate graduate degree prior previous external academic education
    academic_history academic_record academic_background at from during senior junior_college
    sophomore_year mid_year midyear educational_experience highest_degree""",
)
SUBJECTS = Vocabulary(
    """math further_math additional_math algebra calculus geometry statistics physics chemistry
    biology science english english_language literature economics history geography computing
    computer_science psychology sociology business accounting art music french spanish german latin
    general_paper project_work social_studies social_science humanities philosophy politics
    combined_science religious_studies drama design_technology physical_science life_science anatomy
    physiology microbiology organic_chemistry further_pure precalculus"""
)
OUT_OF = "out_of point_scale scale_of on_a_scale 0_scale 4_scale 5_scale 10_scale 100_scale"
OVERALL = "overall total cumulative current most_recent recent latest official unofficial verified"
GPA = Vocabulary(
    "bcpm gpa cgpa ugpa wgpa uwgpa sgpa hsgpa qpa cpi wam grade_point_average grade_average",
    "weighted_average_mark average_grade notendurchschnitt admission_average entrance_average",
    "degree_summary_gpa final_high_school_gpa",
)
AVERAGE = Vocabulary("average percent percentage mark aggregate")
GPA_KINDS = Vocabulary(
    SCHOOLING,
    SUBJECTS,
    OUT_OF,
    OVERALL,
    """weighted unweighted un_weighted w capped uncapped fully core major stem bcpm bcp ao all_other
    non_science prerequisite a_g recalculated recalc calculated converted normalized normalised
    standardized equivalent us last_60 credit hour upper_division post_bacc post_baccalaureate
    baccalaureate convert score number obtained nursing last_two last_2 percent percentage
    academic_core school_reported uc csu cal_grant 9_11 10_11 10_12 9_12 rank_1 maximum_of best
    earned to_date as_of_last_semester through local ba bs last_school_attended at last_45 last_30
    last_90 srar stars wes evaluated by_year""",
)
TESTS = Vocabulary(
    """sat act psat clt gre gmat lsat mcat dat oat pcat casper ielts toefl pte duolingo det cael
    ucat ukcat bmat gamsat lnat tmua esat tsa hpat isat ssat isee teas hesi jee neet cuet gaokao
    cas_per atar uas selection_rank lsat_average average_lsat academic_average rank_point tariff
    ucas_point mat pat cao_point ib_point ib_total ib_score executive_assessment satv satm
    test_score exam_score entrance_exam entrance_test entrance_examination admission_test
    aptitude_test r_score aps jamb utme xat cmat nmat snap_score cat_score cat_percentile gate_score
    gate_rank step_1 step_2 step_3 cambridge_english oet celpip toeic itep ukiset csat enem yks
    psychometric_test nbt kaplan_score pax ati cogat hspt shsat sat_subject english_test
    english_language_test english_proficiency standardized_test satr pre_act nmsqt cat_4 pa_cat
    usmle comlex praxis superscore super_score step_grade entrance_paper entrance_score
    entrance_assessment coding_test reasoning_test"""
)
TEST_PARTS = Vocabulary(
    SUBJECTS,
    OUT_OF,
    OVERALL,
    """score scaled composite comp superscore superscored super highest high best max combined
    percentile percent band result point mark test exam section subscore subject i ii r new ibt i_bt
    academic general focus verbal quant quantitative reading writing listening speaking analytical
    aw awa ebrw mss sci cognitive level z erw rw evidence_based critical reasoning integrated ir
    data_insight v m ela stem cars cpbs bbfl psbb chem_phys bio_biochem psych_soc decision_making
    abstract situational_judgement sjt quartile main advanced rank predicted achieved diploma
    concorded equivalent converted ib international_baccalaureate university_admission taken took
    received get got single_sitting digital internet_based paper_based computer_based
    perceptual_ability total_science natural_science survey_of general_chemistry comprehension vr qr
    dm ar mcq multiple_choice situational_judgment psych soc chem phys bio biochem foundation
    analysis skill a_2 literacy conversation production ed edition version attempt sitting first
    second english_test language proficiency all_india air self testing standardized old concordance
    concord reading_and_writing e_rw actual estimated s hi eng read cr aa pat ts decile stanine
    selection_index mean_sas ck core paper grade raw standard lang language_arts sum""",
)
EXAMS = Vocabulary(
    """gcea gceo gce gcse igcse a_level as_level o_level alevel olevel h_1 h_2 h_3 ib ibdp ap btec
    international_baccalaureate advanced_placement higher advanced_higher national_5 abitur
    leaving_certificate leaving_cert baccalaureate baccalaureat matura cbse wassce hkdse spm stpm
    predicted predicted_grade degree_class degree_classification class_of_degree
    class_of_first_degree grade_are_you_working degree_average degree_grade degree_result
    qualification_score qualification_grade qualification_result epq waec neco kcse csec cape_result
    ncea vce icse isc cxc school_certificate degree_mark degree_outcome exam_result exam_grade
    examination_result subject_grade course_grade school_grade school_result school_mark
    academic_result subject_and_grade"""
)
RESULTS = Vocabulary("grade result mark qualification subject transcript coursework")
GRADE_KINDS = Vocabulary(
    EXAMS,
    RESULTS,
    SCHOOLING,
    SUBJECTS,
    OUT_OF,
    OVERALL,
    """achieved actual expected obtained attained forecast mock so_far ab bc prelim prediction
    pending highest exam examination test score point average mean best top three core bonus hl sl
    higher_level standard_level tok ee scottish extended_essay equivalent classification summary
    profile with taken taking e_g letter percent percentage aggregate teacher_predicted a_2
    school_predicted predicted_final final_exam title level sat_so_far sitting you_studying studying
    now working completed held on_entry entry_qualification course completed_qualification""",
)
ESSAYS = Vocabulary(
    """essay piq personal_insight personal_statement personal_comment personal_narrative sop ps
    statement_of_purpose statement_of_intent statement_of_academic_purpose statement_of_interest
    statement_of_motivation purpose_statement motivation_letter motivational_letter
    letter_of_motivation letter_of_intent motivation_statement motivational_statement
    research_statement research_proposal goal_statement academic_statement admission_statement
    statement_of_objective statement_of_goal statement_of_research supporting_statement short_answer
    short_response writing_sample cover_letter writing_supplement written_response pers_statement
    artist_statement teaching_statement autobiographical_statement letter_of_interest
    letter_of_application application_letter project_proposal project_narrative proposal_narrative
    research_plan statement_of_grant_purpose prompt_response response_to_prompt written_work
    lsat_writing meaningful_experience_remark"""
)
THEMES = Vocabulary(
    """statement motivation goal aspiration objective research_interest study_plan career_plan
    future_plan proposal supplement reflection meaningful_experience reason_for_applying
    reason_for_choosing why_us why_this why_major why_this_school abstract project_description
    project_summary academic_interest proposal_summary motivation_for_applying
    teaching_philosophy"""
)
ESSAY_KINDS = Vocabulary(
    ESSAYS,
    THEMES,
    """personal main primary secondary first second third long short supplemental supplementary supp
    supporting required admission college university program course subject major honors scholarship
    graduate transfer mba ph_d md_ph_d upload md phd post_mba applying reason proposal_summary
    why_this academic career professional research educational leadership community service
    challenge creativity creative talent curiosity intellectual interest activity extracurricular
    achievement impact contribution values growth fit why us teamwork innovation experience
    preparation prepared prepare qualification study outside other short_term long_term most text
    response answer body content full no number one two three four b c d paste write
    type_your_answer written writing member specific optional_essay creative_writing reflective
    analytical argumentative scholar fellowship engineering nursing business medicine law science
    art opportunity barrier subject_interest academic_subject strong_candidate educational_barrier
    problem_solving resilience collaboration ethic vision plain creative_side talent_or_skill
    significant_challenge excerpt questionnaire entrance lnat lsat sat act video_essay_transcript
    topic_response application_form""",
)
ACTIVITIES = Vocabulary(
    """activity extracurricular extra_curricular cocurricular co_curricular supercurricular cca eca
    ec leadership honor achievement accomplishment award prize distinction publication internship
    volunteering volunteer community_service community_involvement involvement work_experience
    work_history employment employment_history research_experience professional_experience
    clinical_experience relevant_experience teaching_experience experience club society
    position_of_responsibility position_held role_held competition olympiad sport job project
    presentation role_and_responsibility preparation_program hobby job_history voluntary_work
    super_curricular athletic certification enrichment shadowing_experience office_held exhibition
    performance_experience student_organization professional_membership professional_affiliation
    career_history prior_research resume_highlight where_have_you_worked membership commitment 4_h
    ffa do_outside_of_school"""
)
ACTIVITY_KINDS = Vocabulary(
    ACTIVITIES,
    """role position held hold work job paid community service research sport academic school
    high_school non_academic campus_involvement conference educational other main top key major
    notable significant relevant most important recent summary description describe briefly text
    entry record history interest recognition project presentation received won earned been involved
    participated participate take taken part_in with up_to three five ten one_to_a_line one_per_line
    per line each outside class organization including date year skill done about team part_of
    belong_to lesson last two four past over since organisation music art volunteer voluntary summer
    part_time full_time please_list such_as spent commitment brief national regional
    international_award what_you_did prep drama etc out_of_school after_school previous prior past
    selected lab laboratory coding programming healthcare patient_care industry fellowship so_far
    list""",
)
ACTIVITY_PARTS = Vocabulary(
    ACTIVITY_KINDS,
    """name title type category kind level post employer company team group hour week month per
    total duration length from to start end begin timing time participation grade grade_level number
    no responsibility duty contribution impact scope intend intent continue college plan meaningful
    remark_meaningful frequency ongoing current journal venue tier sequence seq""",
)
PROGRAMMES = Vocabulary(
    """program major course degree department concentration specialization discipline academic_plan
    academic_interest field_of_study area_of_study field_of_interest area_of_interest
    field_of_research study_area study_field subject_area research_area applying_to applied_to
    applied_for applying_for apply_to apply_for to_study intended_field first_choice second_choice
    1_st_choice 2_nd_choice preferred_stream preferred_branch branch_preference preferred_track
    track_applied route_code subject_choice chosen_subject specialism subject_applied specialty
    speciality subplan plan_description you_be_studying"""
)
PROGRAMME_KINDS = Vocabulary(
    PROGRAMMES,
    """intended intend proposed preferred preference desired requested chosen choice first second
    third st nd rd primary alternate alternative academic study interest interested applied applying
    apply to code name title description id sought seeking graduate postgraduate would like want
    wish plan planned pursue subject school_applying college_applying college_applied school_applied
    track route our interests_you most designation stream pathway entry target faculty hope master
    m_sc msc ma ms mba ph_d phd bachelor undergraduate doctoral option campus_major fellowship_track
    summer area field our_program offering selected selection catalog cip short_name long_name label
    declared anticipated expected prospective possible likely future s objective type format level
    category artistic strand home academic_load intended_college""",
)
CHOICES = Vocabulary(
    """plan format category strand pathway track stream division college school faculty designation
    workshop lab research_group interest area field subject option choice join attend"""
)
FIELDS_OF_STUDY = Vocabulary(
    SUBJECTS,
    """engineering nursing medicine law architecture education finance marketing management mba
    neuroscience biochemistry data_science robotic journalism communication theatre dance film
    pharmacy dentistry public_health agriculture linguistics anthropology classics design poetry
    fiction painting sculpture astronomy ecology genetic stem jd md public_policy""",
)
MARKS = Vocabulary("rating score mark rubric rate")
MARK_KINDS = Vocabulary(
    MARKS,
    ESSAYS,
    OUT_OF,
    """reader reviewer review read assessor evaluator evaluation rater officer panel committee
    faculty interview interviewer mmi audition portfolio holistic overall total final average mean
    first second third st nd rd r b c academic personal activity extracurricular ec leadership
    character fit quality writing rigor rigour curriculum recommendation reference motivation
    potential research service communication statement admission experience to athletic talent
    intellectual curiosity vitality maturity resilience teamwork community contribution impact
    engagement creativity promise preparation readiness achievement performance ability aptitude gpa
    test testing teacher counselor letter support file application_review director tutor selector
    judge consensus combined composite weighted sum proposal merit grade presentation""",
)
ASPECTS = Vocabulary(
    "academic personal overall essay activity extracurricular fit leadership grade"
)
SCALES = Vocabulary(
    "scale out_of maximum max basis class_size cohort_size test_type test_name test_code gpa_type"
    " grading_system grade_system exam_type"
)
REFERENCES = Vocabulary(
    "reference recommendation rec lor testimonial referee recommender teacher counselor"
)
CONTEXT = Vocabulary(
    """school_name high_school_name college_name institution_name university_name name_of_school
    name_of_your_school extenuating_circumstance mitigating_circumstance special_circumstance
    additional_information additional_info gpa_weighting weighting essay_prompt essay_topic
    undergraduate_major school_do_you_attend do_you_currently_attend"""
)
ROUNDS = Vocabulary(
    """round decision_plan admission_plan application_plan entry_term start_term admit_term
    entry_year year_of_entry intake student_type applicant_type application_type admit_type
    campus"""
)
